"""The risk and reward of a pass (Power, Ruiz, Wei and Lucey, 2017)."""
