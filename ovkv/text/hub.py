"""Downloads from the Hugging Face Hub only the files that ovkv reads."""

from collections.abc import Iterable
from pathlib import Path

from huggingface_hub import snapshot_download
from huggingface_hub.errors import GatedRepoError, HFValidationError, RepositoryNotFoundError

from ovkv.errors import InputError
from ovkv.text.architecture import read_architecture
from ovkv.text.checkpoint import INDEX_FILE, shard_names
from ovkv.text.files import IR_FILE, IR_WEIGHTS_FILE, TEXT_FILES


def download_model(repo_id: str) -> Path:
    """A folder in the Hub's cache with the repository's IR if it has one, else its safetensors."""
    folder = _download(repo_id, [*TEXT_FILES, INDEX_FILE, IR_FILE])
    if (folder / IR_FILE).exists():
        return _download(repo_id, [IR_WEIGHTS_FILE])
    read_architecture(folder)  # Refuse a model now, not after gigabytes.
    return _download(repo_id, shard_names(folder))


def _download(repo_id: str, names: Iterable[str]) -> Path:
    try:
        return Path(snapshot_download(repo_id, allow_patterns=list(names)))
    except GatedRepoError as error:
        raise InputError(f"{repo_id} is gated: accept its terms on the Hub, then run `hf auth login`") from error
    except (HFValidationError, RepositoryNotFoundError) as error:
        raise InputError(f"{repo_id} is neither a folder nor a model that you can read on the Hub") from error
    except Exception as error:  # Each major version of the client lets another HTTP library's errors through.
        raise InputError(f"{repo_id} is not a folder, and downloading it from the Hub failed: {error}") from error
