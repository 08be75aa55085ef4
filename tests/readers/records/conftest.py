import pytest

from tests.readers.records.common import Files


@pytest.fixture
def files(write):
    return Files(write)
