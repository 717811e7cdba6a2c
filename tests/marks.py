import pytest

from support.real_data import DATA

needs_real_data = pytest.mark.skipif(not DATA.exists(), reason=f"no real data in {DATA}")
