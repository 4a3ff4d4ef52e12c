import pytest

from tests.source.recipes import Recipe


@pytest.fixture
def recipe(sandbox):
    return Recipe(sandbox.workspace())
