"""Fixtures for the tests that drive the built binary."""

import pytest

from support import SHARED


@pytest.fixture
def cases():
    """The reference cases beside the checkout. A test that needs them is skipped where they are absent."""
    if not SHARED.is_dir():
        pytest.skip("../shared/cases is not present")
    return SHARED
