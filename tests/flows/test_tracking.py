import pytest

from nutsbolts.tasks.tracking import tracked
from nutsbolts.tasks.workspace import Workspace


def test_a_nested_run_has_its_own_name_records_and_ending(workspace, logged):
    with tracked(Workspace(workspace), "trial") as parent:
        with pytest.raises(KeyError), parent.nested("without rules") as child:
            child.metrics({"f1": 0.5})
            raise KeyError("rule")
        parent.metrics({"arms": 1})
    client, _ = logged(workspace)
    inner, outer = client.get_run(child.run_id), client.get_run(parent.run_id)
    assert client.get_parent_run(child.run_id).info.run_id == parent.run_id
    assert (inner.info.run_name, inner.info.status, inner.data.metrics) == (
        "without rules",
        "FAILED",
        {"f1": 0.5},
    )
    assert (outer.info.status, outer.data.metrics) == ("FINISHED", {"arms": 1})
