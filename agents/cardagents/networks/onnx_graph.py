"""What an ONNX model holds, as far as ONNX Runtime does not tell."""

from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Any

from cardagents.networks.file_format import MAX_BYTES
from cardenvs.errors import missing_extra


def operators(content: bytes) -> set[str]:
    return {node.op_type for node in _parts(_parsed(content), "NodeProto")}


def with_its_data(content: bytes, path: Path) -> bytes:
    """The model of this file in one piece. The runtime would look in the current folder."""
    model = _parsed(content)
    outside = [each for each in _parts(model, "TensorProto") if each.data_location == each.EXTERNAL]
    spans = [_span(tensor, path) for tensor in outside]
    if len(content) + sum(length for *_, length in spans) > MAX_BYTES:
        raise ValueError(f"with its external data it is larger than {MAX_BYTES >> 30} GiB")
    for tensor, (data, offset, length) in zip(outside, spans, strict=True):
        with data.open("rb") as file:
            file.seek(offset)
            tensor.raw_data = file.read(length)
        tensor.ClearField("data_location")
        tensor.ClearField("external_data")
    return model.SerializeToString() if outside else content


def _parsed(content: bytes) -> Any:
    with missing_extra("ONNX", "onnx"):
        import onnx
        from google.protobuf.message import DecodeError
    try:
        return onnx.load_model_from_string(content)
    except DecodeError as error:
        raise ValueError(f"it is not a whole ONNX model ({error})") from None


def _parts(message: Any, kind: str) -> Iterator[Any]:
    """At any depth, so also in branches, functions and sparse tensors."""
    if kind == message.DESCRIPTOR.name:
        yield message
    if message.DESCRIPTOR.name != "TensorProto":  # listing its fields would copy its data
        for field, value in message.ListFields():
            if field.message_type:
                for part in [value] if hasattr(value, "ListFields") else value:
                    yield from _parts(part, kind)


def _span(tensor: Any, path: Path) -> tuple[Path, int, int]:
    """The file that holds a tensor's bytes, their offset and their length."""
    about = {entry.key: entry.value for entry in tensor.external_data}
    data = _beside(path, about.get("location", ""))
    size, offset = data.stat().st_size, int(about.get("offset", 0))
    length = int(about.get("length", 0)) or size - offset
    if not 0 <= offset <= offset + length <= size:
        raise ValueError(f"its external data {data} is cut short, or belongs to another model")
    return data, offset, length


def _beside(path: Path, name: str) -> Path:
    as_anywhere = PureWindowsPath(name)  # which knows both kinds of slash
    if not name or as_anywhere.anchor or ".." in as_anywhere.parts:
        raise ValueError(f"its external data must lie in its own folder, unlike {name!r}")
    # A link may lead to the model alone, or both files may be links, as in a download cache.
    places = path.resolve().parent / name, path.parent / name
    for place in places:
        if place.is_file():
            return place
    raise ValueError(f"its external data {places[0]} is missing: copy that file along with it")
