extends "checks.gd"
## Runs the command that it is given, which exports the pack again, and expects the dungeon to follow.


func check() -> Variant:
	var source := LevelwrightSource.new()
	source.recipe_name = "Dungeon"
	var dungeon := LevelwrightDungeon.new()
	dungeon.source = source
	dungeon.add_child(source)
	root.add_child(dungeon)
	expect(dungeon.level.params.width != 77, "the first dungeon is not the changed one")
	var command := OS.get_cmdline_user_args()
	expect(OS.execute(command[0], command.slice(1)) == 0, "the export succeeds")
	await steps(60)
	expect(dungeon.level.params.width == 77 and dungeon.get_child_count() == 2, "the dungeon is built again")
	return true
