"""Install a model by name: pulled from Ollama's library, or else imported."""

from classroom.setup import terminal
from classroom.setup.model_import import DOWNLOAD_SIZE, import_smollm2
from classroom.setup.model_pull import PullFailed, pull
from classroom.setup.model_store import models_folder
from goldfish.errors import SetupError
from goldfish.providers.ollama import advice
from goldfish.providers.ollama.models import gigabytes, is_installed, require_server
from goldfish.support.paths import command

IMPORT_OFFER = f"SmolLM2 can be imported from Hugging Face instead ({gigabytes(DOWNLOAD_SIZE)})."


def install(url: str, name: str) -> str:
    """Returns the name of the model that was installed, which differs if the offer is taken."""
    require_server(url)
    if name.lower().removesuffix(":latest") in (advice.IMPORT_NICKNAME, advice.IMPORTED_MODEL):
        if not is_installed(url, advice.IMPORTED_MODEL):
            import_smollm2(url, models_folder())
        return advice.IMPORTED_MODEL
    try:
        pull(url, name)
    except PullFailed as error:
        if terminal.ask(f"{error}\n{IMPORT_OFFER} Do that now?"):
            return install(url, advice.IMPORT_NICKNAME)
        how = command(f"model {advice.IMPORT_NICKNAME}")
        raise SetupError(f"{error}\n{IMPORT_OFFER} To do that: `{how}`", error.code) from None
    return name
