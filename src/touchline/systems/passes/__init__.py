"""Football with tracking: the risk and reward of each pass, and each team's formation."""
