import pytest

import trompe as package


@pytest.fixture(scope="session")
def program(trompe):
    return trompe


@pytest.fixture(scope="session")
def resnet():
    return package.model("resnet18")


@pytest.fixture(scope="session")
def small_study():
    def run(models, **options):
        conditions = {"muller-lyer": {"length": [200, 280, 360]}}
        return package.study(
            models, "muller-lyer", conditions=conditions, bistable=False, **options
        )

    return run
