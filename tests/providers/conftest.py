from contextlib import ExitStack

import pytest

from tests.providers.service import ALL, Service


@pytest.fixture
def start(monkeypatch):
    """Starts a provider's service. Afterwards, every request it got must fit the SDK's types."""
    services = []
    with ExitStack() as stack:

        def start(provider):
            services.append(stack.enter_context(Service(provider, monkeypatch)))
            return services[-1]

        yield start
    for service in services:
        service.check_requests()


@pytest.fixture(params=ALL)
def service(request, start):
    return start(request.param)


@pytest.fixture(params=["send", "stream"])
def ask(request):
    """Either way of calling a model, since both must give the same reply."""
    if request.param == "send":
        return lambda llm, *args, **options: llm.send(*args, **options)
    return lambda llm, *args, **options: llm.stream(*args, **options).reply
