"""Libraries, base classes and context managers whose documented behaviour the reader relies on."""

from __future__ import annotations

import re
import sys

from checker.readers.code.names import is_logging, words_of

_PLAIN_BASES = re.compile(
    r"torch\.(nn\.(modules\.(module\.)?)?Module|optim\.(optimizer\.)?Optimizer|optim\.lr_scheduler\.\w+"
    r"|utils\.data\.\w+|autograd\.Function)"
    r"|(mindspore\.nn\.Cell|paddle\.nn\.Layer|(tensorflow\.)?keras\.(layers\.Layer|Model))"
    r"|(pytorch_lightning|lightning(\.pytorch)?)\.LightningModule|transformers\.(modeling_utils\.)?PreTrainedModel"
)
_WELL_KNOWN = re.compile(
    r"attrs?|flash_attn|flashinfer|flax|jax|matplotlib|mindspore|numba|onnx|paddle|pandas|pydantic|ray|scipy"
    r"|sympy|tensorboard|tensorflow|tokenizers|torch|torch_npu|tqdm|transformer_engine|transformers|triton|wandb|yaml"
)
_INTERCEPTING = ("ctypes", "unittest.mock", "enum", "multiprocessing")
_SWALLOWING = ("contextlib.ExitStack", "unittest")
_TRANSPARENT = re.compile(
    r"open|numpy\.\w+|tqdm(\.\w+)*"
    r"|(torch|torch_npu|jax|tensorflow)\.(\w+\.)*(no_grad|enable_grad|set_grad_enabled|inference_mode|autocast|device"
    r"|stream|record_function|profile|range|name_scope|named_scope|default_device)"
)


def is_well_known(name: str) -> bool:
    """Whether `import name` means a library, even in a package that has a module such as `backends/torch.py`."""
    return bool(_WELL_KNOWN.fullmatch(name))


def is_plain_base(qualified: str) -> bool:
    """Whether its instances keep the numbers that they are given, and the methods of their own class."""
    return bool(_PLAIN_BASES.fullmatch(qualified)) or (
        _is_standard(qualified) and not qualified.startswith(_INTERCEPTING)
    )


def lets_exceptions_through(qualified: str, spelled: str) -> bool:
    """For a context manager. `qualified` is its name from the top of its library, where that is known."""
    if _is_standard(qualified):
        return not qualified.startswith(_SWALLOWING)
    last = words_of(spelled)[-1:]
    is_logger = is_logging(spelled) and last != ["catch"]
    return bool(_TRANSPARENT.fullmatch(qualified)) or is_logger or last in (["lock"], ["mutex"], ["open"])


def _is_standard(qualified: str) -> bool:
    return qualified.partition(".")[0] in sys.stdlib_module_names
