import pytest

from serving import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    started = Server(tmp_path_factory.mktemp("home"))
    yield started
    started.stop()


@pytest.fixture(autouse=True)
def _no_jobs_left(server):
    yield
    server.stop_jobs()


@pytest.fixture
def start(tmp_path):
    """Starts servers on one folder of cases."""
    started = []

    def another(*options, **environment):
        started.append(Server(tmp_path, *options, **environment))
        return started[-1]

    yield another
    for each in started:
        each.stop()
