"""The public `Pipeline`: declare it, then fit it."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.evidence import Evidence, gather
from nutsbolts.solver.pipeline.items import GivenLabels, Items, keyed, labels_by_key
from nutsbolts.solver.pipeline.learners import fit_learners
from nutsbolts.solver.pipeline.learning import learn, mode_named
from nutsbolts.solver.pipeline.model import Model
from nutsbolts.solver.pipeline.near_misses import warn_of_near_misses
from nutsbolts.solver.pipeline.polling import Overruns, check_proposed, poll_item, ready_votes
from nutsbolts.solver.pipeline.storage import read_model, stored_version
from nutsbolts.solver.pipeline.training import Labelled, Training, trained_stages

_SHARD_SIZE = 256


class Pipeline(Blueprint):
    """Stages, each with several imperfect approximators, and rules that join them.

    load: Turns an item as it is given, such as a path, into what the approximators take.
    name: Names the pipeline in runs and saved models.
    timeout: The seconds that an approximator may spend on one item, unless it has its own; None for no limit.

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
        labels: GivenLabels | None = None,
        *,
        mode: str = "default",
        seed: int = 0,
    ) -> Model:
        """Learn trust and rule weights from all the items, labelled or not.

        `labels` is by stage, and then by item: a list in step with `items`, or a dict whose keys are
        positions, the items themselves (strings or paths), or the keys of a dict of items. It may also be by
        item and then by stage, as in `[{"total": "12.90"}, None]`. An item's label is a list of all its true
        values, one true value, a `Partial`, or None. `mode` is "default" or "paper".
        """
        self.check()
        method = mode_named(mode)
        sources = dict(keyed(items))
        if not sources:
            raise ValueError("there are no items to fit")
        known = labels_by_key(self, sources, {} if labels is None else labels)
        numbered, shards = [(str(i), key) for i, key in enumerate(sources)], list[Evidence]()
        ready = {
            i: ready_votes(self, key if isinstance(items, Mapping) else None, sources[key])
            for i, key in numbered
        }
        overruns: Overruns = Counter()
        trained, training = trained_stages(self), Training(self, overruns)
        examples = {
            i: Labelled(self.load(sources[key]), known[key], ready[i])
            for i, key in numbered
            if trained.intersection(known.get(key, ()))
        }
        training.run(examples, seed)
        for first in range(0, len(numbered), _SHARD_SIZE):
            shard = numbered[first : first + _SHARD_SIZE]
            polls = {
                i: poll_item(
                    self,
                    examples.pop(i).item if i in examples else self.load(sources[key]),
                    fitting=True,
                    states={**ready[i], **training.states_for(i)},
                    overruns=overruns,
                    done=training.polls.pop(i, None),
                )
                for i, key in shard
            }
            if not shards:
                check_proposed(self, polls.values())
            given = {i: known[key] for i, key in shard if key in known}
            warn_of_near_misses(self, [(polls[i], own) for i, own in given.items()])
            shards.append(gather(self, polls, given))
        learners = fit_learners(self, shards, seed)
        graphs = [method.ground(self, shard) for shard in shards]
        return Model(self, learn(self, graphs, learners, mode, states=training.final, seed=seed))

    def load_model(self, folder: str | Path) -> Model:
        """Read what `Model.save` wrote. Approximators, their versions and rules must be as they were."""
        return Model(self, read_model(Path(folder), self), stored_version(Path(folder)))
