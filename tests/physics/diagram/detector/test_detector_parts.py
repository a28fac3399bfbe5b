import numpy as np
import pytest
import torch
from torch.nn import functional

from nutsbolts.physics.diagram.detector.augment import Sample, fitted, joined, turned
from nutsbolts.physics.diagram.detector.batches import batch_of
from nutsbolts.physics.diagram.detector.families import FAMILIES
from nutsbolts.physics.diagram.detector.held_out import assign_folds, read_held_out, write_held_out
from nutsbolts.physics.diagram.detector.optimiser import WhitenedMomentum
from nutsbolts.physics.diagram.detector.outlines import KINDS, element_of, outline
from nutsbolts.physics.diagram.detector.trunk import Features
from nutsbolts.physics.diagram.detector.winograd import Conv3x3
from nutsbolts.physics.matching import element_cost
from nutsbolts.physics.scene import BODIES, HIGH_LEVEL, Element

ELEMENTS = [
    Element("arrow", ((150, 20), (30, 90))),
    Element("rod", ((20, 100), (180, 100))),
    Element("ball", ((60, 60),), 20),
    Element("point", ((100, 40),)),
    Element("object", ((10, 20), (90, 70)), name="object"),
    Element("block", ((50, 20), (20, 50), (50, 80), (80, 50))),
    Element("wedge", ((10, 110), (190, 20), (190, 110))),
    Element("wedge", ((10, 110), (110, 20), (190, 20), (190, 110))),
    Element("angle", ((90, 100), (20, 100), (80, 60))),
    Element("text", ((120, 60), (160, 75))),
]
each_element = pytest.mark.parametrize("element", ELEMENTS, ids=lambda element: element.kind)


def test_the_families_hold_every_kind_of_a_scene():
    assert tuple(kind for family in FAMILIES for kind in family.kinds) == KINDS
    assert set(KINDS) == HIGH_LEVEL | BODIES | {"text"}


@each_element
def test_an_outline_gives_its_element_back(element):
    back = element_of(element.kind, outline(element))
    assert len(back.points) == len(element.points)
    assert element_cost(element, back, diagonal=400) < 0.01


@each_element
def test_a_family_tells_near_outlines_from_far_ones(element):
    (family,) = (family for family in FAMILIES if element.kind in family.kinds)
    gold = torch.from_numpy(outline(element))[None]
    assert torch.allclose(family.tidied(gold), gold, atol=1e-3)
    assert family.cost(gold, gold + 1) < 0.5
    assert family.cost(gold, gold + 60) > 1
    assert family.error(gold, gold[:, list(family.orders[-1])])[0] == 0
    assert family.probes(gold).shape == (1, family.probe_count, 2)


def test_seeds_lie_on_the_heat_of_their_own_kind():
    batch = batch_of([Sample(np.zeros((128, 208, 3), np.uint8), ELEMENTS)], np.random.default_rng(0))
    assert [KINDS[kind] for kind in batch.kinds] == [element.kind for element in ELEMENTS]
    assert batch.heat[*batch.seeds.flatten(0, 1).T].mean() > 0.5
    assert batch.heat[..., KINDS.index("spring")].max() == 0


@pytest.mark.parametrize("seed", range(20))
def test_augmentation_moves_a_label_with_its_ink(seed):
    image = np.full((100, 160, 3), 255, np.uint8)
    image[14:26, 24:36] = 0
    sample, rng = Sample(image, [Element("point", ((30, 20),))]), np.random.default_rng(seed)
    changed = fitted(joined(turned(sample, rng), turned(sample, rng)), (192, 256), rng)
    assert changed.image.shape == (192, 256, 3) and len(changed.things) == 2
    for thing in changed.things:
        x, y = thing.points[0]
        assert changed.image[int(y), int(x)].mean() < 110


@pytest.mark.parametrize("shape", [(8, 12), (5, 7)])
def test_winograd_equals_the_plain_convolution_and_its_gradients(shape):
    rng = torch.Generator().manual_seed(0)
    layer = Conv3x3(96, 8)
    layer.weight.data.normal_(std=0.05, generator=rng)
    image = torch.randn(2, 96, *shape, generator=rng, requires_grad=True)
    push = torch.randn(2, 8, *shape, generator=rng)
    fast, plain = layer(image), functional.conv2d(image, layer.weight, padding=1)
    assert "Winograd" in fast.grad_fn.name()
    results = [
        (output, *torch.autograd.grad(output, (image, layer.weight), push)) for output in (fast, plain)
    ]
    torch.testing.assert_close(*results, atol=2e-3, rtol=1e-3)


def test_features_are_interpolated_between_cell_centres():
    features = Features(torch.arange(8.0).view(2, 1, 2, 2), stride=4)
    read = features.at(torch.tensor([1]), torch.tensor([[[2.0, 2.0], [4.0, 4.0], [40.0, 2.0]]]))
    assert read.flatten().tolist() == [4.0, 5.5, 0.0]


def test_whitened_momentum_recovers_a_planted_matrix():
    planted = torch.randn(6, 10, generator=torch.Generator().manual_seed(0))
    weight = torch.nn.Parameter(torch.zeros(6, 10))
    optimiser = WhitenedMomentum(weight)
    for rate in np.linspace(0.3, 0, 200):
        (weight - planted).square().sum().backward()
        optimiser.step(rate, decay=0)
    assert torch.allclose(weight, planted, atol=0.02)


def test_near_copies_share_a_fold():
    images = list(np.random.default_rng(0).integers(0, 256, (7, 48, 48, 3), np.uint8))
    folds = assign_folds([*images, images[0] // 2], folds=2)
    assert folds[0] == folds[-1] and set(folds) == {0, 1}


def test_held_out_detections_survive_their_file(tmp_path):
    stored = {"full": dict.fromkeys(ELEMENTS, 0.5), "blank": {}}
    write_held_out(tmp_path / "held.parquet", stored)
    assert read_held_out(tmp_path / "held.parquet") == stored
