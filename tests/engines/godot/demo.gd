extends "checks.gd"
## Plays the demo: every choice builds, and a wall stops the player.


func check() -> Variant:
	var demo: Node = load("res://demo/demo.tscn").instantiate()
	root.add_child(demo)
	var choices: OptionButton = demo.get_node("%Choices")
	expect(choices.item_count == 13, "the demo offers %d choices" % choices.item_count)
	for choice in choices.item_count:
		demo.choose(choice)
		await steps(20)
		match demo.source.level.kind:
			"waves":
				expect("×" in demo.stage.answer.text, "the director sends a wave")
			"platformer":
				expect(demo.stage.player.is_on_floor(), "the player stands on the start")
			_:
				await walk_into_a_wall(demo.stage)
	return true


func walk_into_a_wall(dungeon: Node) -> void:
	var content: Dictionary = dungeon.level.content
	var chests: Array = content.objects.filter(func(object): return object.kind == "chest")
	var own: Array = dungeon.get_things("chest").filter(func(thing): return thing is Area2D)
	expect(own.size() == chests.size(), "each chest is the designer's scene")
	expect(dungeon.get_node("Level/Ground").get_used_cells().size() > 100, "the ground has tiles")

	# The walk begins two tiles to the right of a wall, and would cover six.
	var y := 0
	while "#..." not in content.tiles[y] or is_taken(content, content.tiles[y].find("#..."), y):
		y += 1
	var wall: int = content.tiles[y].find("#...")
	dungeon.player.position = dungeon.position_of([wall + 2, y])
	Input.action_press("ui_left")
	await steps(60)
	Input.action_release("ui_left")
	var stop: float = dungeon.player.position.x / dungeon.side
	expect(absf(stop - (wall + 1.3)) < 0.05, "the wall at %d stops the player, who is at %f" % [wall, stop])


func is_taken(content: Dictionary, wall: int, y: int) -> bool:
	var cells: Array = content.objects.map(func(object): return object.at) + [content.exit]
	return [wall + 1, y] in cells or [wall + 2, y] in cells
