import json

from prefect import flow

from nutsbolts.datasets.sample import write_sample
from nutsbolts.flows.rescoring import rescore_physics
from nutsbolts.physics.diagram.networks import BUNDLED
from nutsbolts.tasks.workspace import PROBLEM_PHASE, Workspace


def test_an_earlier_physics_model_is_scored_on_the_dev_items_of_each_phase(tmp_path, workspace):
    write_sample(data := tmp_path / "data", seed=0, train=1, dev=1)
    for split, newtons, keys in (("train", 4, [2]), ("dev", 6, [3, 50])):
        rows = [
            {
                "text": f"A net force of {newtons + 2 * n} N acts on a 2 kg sled. What is its acceleration?",
                "answers": {"value": key, "unit": "m/s^2"},
            }
            for n, key in enumerate(keys)
        ]
        (data / split / "sleds.jsonl").write_text("\n".join(map(json.dumps, rows)))

    @flow
    def both():
        return [rescore_physics(data, Workspace(workspace), part, BUNDLED) for part in ("", PROBLEM_PHASE)]

    diagrams, problems = both()
    assert diagrams["parse"].f1 > 0.5
    assert (problems["numeric"].right, problems["numeric"].gold) == (1, 2)
