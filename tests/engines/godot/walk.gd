extends "checks.gd"
## Walks the demo's first level from its entrance to its exit, with the arrow keys.


func check() -> Variant:
	var demo: Node = load("res://demo/demo.tscn").instantiate()
	root.add_child(demo)
	await steps(5)
	var dungeon: Node = demo.stage
	var way := way_through(dungeon.level.content)
	expect(way.size() > 20, "the way to the exit has %d tiles" % way.size())
	for cell in way:
		for _step in 60:
			if demo.stage != dungeon:
				return true
			var ahead: Vector2 = (dungeon.position_of([cell.x, cell.y]) - dungeon.player.position) / dungeon.side
			if ahead.length() < 0.15:
				break
			hold("ui_left", "ui_right", ahead.x)
			hold("ui_up", "ui_down", ahead.y)
			await steps(1)
	expect(false, "the player is stuck at %s" % (dungeon.player.position / dungeon.side))
	return true


func hold(less: String, more: String, ahead: float) -> void:
	Input.action_release(less)
	Input.action_release(more)
	if absf(ahead) > 0.06:
		Input.action_press(more if ahead > 0 else less)


func way_through(content: Dictionary) -> Array[Vector2i]:
	var grid := AStarGrid2D.new()
	grid.region = Rect2i(0, 0, content.tiles[0].length(), content.tiles.size())
	grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_NEVER
	grid.update()
	for y in grid.region.size.y:
		for x in grid.region.size.x:
			grid.set_point_solid(Vector2i(x, y), content.tiles[y][x] not in ".+")
	for object: Dictionary in content.objects:
		grid.set_point_weight_scale(Vector2i(object.at[0], object.at[1]), 100.0)
	return grid.get_id_path(Vector2i(content.entrance[0], content.entrance[1]), Vector2i(content.exit[0], content.exit[1]))
