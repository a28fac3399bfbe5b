"""The paper's experiments. The product uses nothing from here, so no baseline can shape it."""

DESCRIPTIONS = {
    "parsers": "Tables 2 and 3: our diagram parser beside EdgeBoxes, G-ALIGNER and DSDP-Net",
    "unlabelled": "Figure 4: what unlabelled items add",
    "supervision": "Figure 5: fewer labels at one stage at a time",
    "joint": "Table 4: the joint model beside deciding stage by stage",
    "formalisms": "Table 5: bi-lattice logic, a probabilistic grammar, and ours",
    "approximators": "Each approximator alone and left out, its time, and trust learned without labels",
    "relations": "Table 6: the label model beside majority vote and Snorkel",
}
NAMES = tuple(DESCRIPTIONS)
FOR_ANY_PIPELINE = ("unlabelled", "supervision", "joint", "approximators")
ALL = "all"


def chosen(name: str, own_pipeline: bool) -> tuple[str, ...]:
    """The experiments that a name stands for. Raises ValueError if there is none."""
    offered = FOR_ANY_PIPELINE if own_pipeline else NAMES
    if name == ALL:
        return offered
    if name in NAMES and name not in offered:
        raise ValueError(f"{name!r} takes no pipeline of your own; these do: {', '.join(offered)}")
    if name not in NAMES:
        raise ValueError(f"there is no experiment {name!r}; choose from {', '.join(NAMES)} or {ALL}")
    return (name,)
