"""A label model as one safetensors file, with its settings and names as JSON inside."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from safetensors import SafetensorError
from safetensors import numpy as safetensors
from scipy.sparse import coo_array

from nutsbolts.labelling.end_model import EndModel
from nutsbolts.labelling.fitted import Fitted, Settings, Voice
from nutsbolts.labelling.phrases import Phrases
from nutsbolts.solver.files import write_files
from nutsbolts.solver.formats import NewerFormatError, check_format
from nutsbolts.solver.labelling.decision import Decision
from nutsbolts.solver.labelling.weights import Weights

FORMAT = 1
MODEL_FILE = "label-model.safetensors"


def write_model(folder: Path, settings: Settings, fitted: Fitted) -> None:
    about: dict[str, Any] = {"format": FORMAT, "settings": asdict(settings), "names": fitted.names}
    about |= {"functions": fitted.functions, "trust": fitted.trust.to_dict("tight")}
    arrays = _arrays("alone", fitted.alone)
    if fitted.with_texts:
        voice, end = fitted.with_texts
        about["end"] = {"phrases": end.phrases.names, "encoder": end.encoder, "spans": end.spans}
        own = {"rarity": end.phrases.rarity, "by_phrase": end.by_phrase, "by_vector": end.by_vector}
        arrays |= _arrays("with_texts", voice) | own | {"bias": end.bias}
    arrays["about"] = np.frombuffer(json.dumps(about).encode(), np.uint8)
    content = safetensors.save({name: np.ascontiguousarray(array) for name, array in arrays.items()})
    write_files(folder, {MODEL_FILE: content})


def read_model(folder: Path) -> tuple[Settings, Fitted]:
    path = folder / MODEL_FILE
    if not path.is_file():
        raise ValueError(f"{folder} is not a label model: it has no {MODEL_FILE}")
    try:
        arrays = safetensors.load(path.read_bytes())
        about = json.loads(arrays["about"].tobytes())
        check_format(path, about["format"], FORMAT)
        return Settings(**about["settings"]), _fitted(about, arrays)
    except NewerFormatError:
        raise
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{path} is damaged: {error!r}") from error


def _arrays(prefix: str, voice: Voice) -> dict[str, Any]:
    entries = voice.weights.votes.tocoo()
    own = {"vote": entries.row, "class": entries.col, "weight": entries.data, **voice.decision._asdict()}
    own |= {"prior": voice.weights.prior, "silence": voice.weights.silence}
    return {f"{prefix}/{name}": array for name, array in own.items()}


def _fitted(about: dict[str, Any], arrays: dict[str, Any]) -> Fitted:
    def voice(prefix: str) -> Voice:
        own = {name.removeprefix(f"{prefix}/"): array for name, array in arrays.items()}
        shape = about["functions"] * len(own["prior"]), len(own["prior"])
        votes = coo_array((own["weight"], (own["vote"], own["class"])), shape).tocsr()
        return Voice(Weights(votes, own["prior"], own["silence"]), Decision(own["threshold"], own["gain"]))

    with_texts = None
    if end := about.get("end"):
        learned = (arrays[name] for name in ("by_phrase", "by_vector", "bias"))
        reader = EndModel(Phrases(end["phrases"], arrays["rarity"]), end["encoder"], end["spans"], *learned)
        with_texts = voice("with_texts"), reader
    trust = pd.DataFrame.from_dict(about["trust"], "tight")
    return Fitted(about["names"], about["functions"], voice("alone"), with_texts, trust)
