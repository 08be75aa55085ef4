import pytest

from tests.read.records.common import Files


@pytest.fixture
def files(write):
    return Files(write)
