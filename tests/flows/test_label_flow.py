from nutsbolts.datasets.vote_files import Roles
from nutsbolts.flows.label import label_flow
from nutsbolts.tasks.labelling import Request


def test_a_tracked_run_logs_trust_and_keeps_the_model(workspace, logged, tmp_path):
    (tmp_path / "votes.csv").write_text("a,b (x=1),c\n1,1,-1\n0,-1,0\n1,0,1\n")
    result = label_flow(Request(tmp_path / "votes.csv", Roles(), {"metric": "f1"}), workspace)
    client, run = logged(workspace)
    assert run.info.status == "FINISHED" and run.data.params["metric"] == "f1"
    assert run.data.metrics["trust/label/a"] == result.model.trust.loc["a", "trust"]
    kept = {each.path for each in client.list_artifacts(run.info.run_id, "model")}
    assert kept == {"model/label-model.safetensors", "model/labels.parquet"}
