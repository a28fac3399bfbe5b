from nutsbolts.datasets.extra_scenes import extra_scenes


def test_every_extra_scene_lies_within_its_image():
    scenes = extra_scenes().values()
    assert len(scenes) == 92
    for scene in scenes:
        centres = [element.center for element in scene.elements]
        assert centres and all(0 <= x <= scene.size[0] and 0 <= y <= scene.size[1] for x, y in centres)
