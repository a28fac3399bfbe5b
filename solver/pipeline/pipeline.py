"""The public `Pipeline`: declare it, then fit it."""

from pathlib import Path

from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.evidence import Evidence, gather
from nutsbolts.solver.pipeline.items import Items, LabelsByStage, keyed, labels_by_key
from nutsbolts.solver.pipeline.learners import fit_learners
from nutsbolts.solver.pipeline.learning import learn, mode_named
from nutsbolts.solver.pipeline.model import Model
from nutsbolts.solver.pipeline.polling import check_proposed, poll_item
from nutsbolts.solver.pipeline.storage import read_model

_SHARD_SIZE = 256


class Pipeline(Blueprint):
    """Stages, each with several imperfect approximators, and rules that join them.

    load: Turns an item as it is given, such as a path, into what the approximators take.
    name: Names the pipeline in runs and saved models.

    The rest serve `nutsbolts run`, which reads a folder:

    suffixes: Those of the files that are items; by default, all files but the labels.
    load_labels: `load_labels(path, item)` reads the `.json` file beside an item as labels by stage. By
        default that file is an object with a key per stage.
    score: `score(path, item, prediction)` gives named `Score`s against that file, in place of the stages'.
    draw: `draw(item, prediction)` gives a PIL image of a prediction.

    >>> pipeline = Pipeline()
    >>> number = pipeline.stage("number")
    >>> @number.proposer
    ... def words(text):
    ...     return text.split()
    >>> @number.judge
    ... def digits(text, word):
    ...     return word.isdigit()
    >>> pipeline.fit(["6 eggs", "flour 500 g"]).predict("take 2 lemons")["number"]
    ['2']
    """

    def fit(
        self,
        items: Items,
        labels: LabelsByStage | None = None,
        *,
        mode: str = "default",
        seed: int = 0,
    ) -> Model:
        """Learn trust and rule weights from all the items, labelled or not.

        `labels` is by stage, and then by item: a list in step with `items`, or a dict whose keys are
        positions, the items themselves (strings or paths), or the keys of a dict of items. An item's label is
        a list of all its true values, one true value, a `Partial`, or None. `mode` is "default" or "paper".
        """
        self.check()
        method = mode_named(mode)
        sources = dict(keyed(items))
        if not sources:
            raise ValueError("there are no items to fit")
        known = labels_by_key(self, sources, {} if labels is None else labels)
        numbered, shards = [(str(i), key) for i, key in enumerate(sources)], list[Evidence]()
        for first in range(0, len(numbered), _SHARD_SIZE):
            shard = numbered[first : first + _SHARD_SIZE]
            polls = {i: poll_item(self, self.load(sources[key]), fitting=True) for i, key in shard}
            if not shards:
                check_proposed(self, polls.values())
            shards.append(gather(self, polls, {i: known[key] for i, key in shard if key in known}))
        learners = fit_learners(self, shards, seed)
        return Model(self, learn(self, [method.ground(self, shard) for shard in shards], learners, mode))

    def load_model(self, folder: str | Path) -> Model:
        """Read what `Model.save` wrote. Approximators, their versions and rules must be as they were."""
        return Model(self, read_model(Path(folder), self))
