extends "checks.gd"
## Asks the addon what tests/suite/engines.rs asks Rust.


func say(answer: Dictionary) -> void:
	print("= " + JSON.stringify(answer, "", false, true))


func check() -> Variant:
	var arguments := OS.get_cmdline_user_args()
	var pack := LevelwrightPack.open(arguments[0])
	for recipe_name in arguments.slice(1):
		var recipe := pack.get_recipe(recipe_name)
		for level_seed in 20:
			say(recipe.generate(level_seed))
	say(pack.get_level("Dungeon 1"))

	var dungeons := pack.get_recipe("Dungeon")
	expect(dungeons.set_value("width", 40) == OK, "a parameter is set")
	say(dungeons.get_table("species"))
	var director := dungeons.create_director({"pool": 4, "plays": 60})
	var thread := Thread.new()
	thread.start(director.generate.bind("intensity=high", 1))
	var level: Dictionary = thread.wait_to_finish()
	say(level)
	say(pack.get_tiles(level))
	say(director.observe(level, {"completed": true, "time_in_level": 14}))
	say(director.generate("intensity=low", 2))
	say(dungeons.create_director({"by": "model"}).generate("intensity=medium", 3))
	var towers: Dictionary[StringName, float] = {&"cannon": 6.0}
	say(pack.get_recipe("Waves").next_wave({"wave": 12, "towers": towers, "placed": [{"slot": 2, "tower": "laser"}]}, 7))
	var npcs := pack.get_recipe("NPCs")
	say(npcs.next_encounter(npcs.next_encounter({}, 7).after_win, 7))
	say(pack.get_stage("Dungeon", 1))

	fails(dungeons.set_value("widht", 1) == ERR_INVALID_PARAMETER, "did you mean `width`")
	fails(dungeons.set_value("width", null) == ERR_INVALID_PARAMETER, "null")
	fails(dungeons.generate(-1).is_empty(), "seed")
	fails(pack.get_recipe("Nothing") == null, "unknown recipe")
	fails(LevelwrightPack.open("res://nowhere") == null, "res://nowhere/pack.ron")
	DirAccess.make_dir_absolute("res://damaged")
	FileAccess.open("res://damaged/pack.ron", FileAccess.WRITE).store_buffer([40, 255, 41])
	fails(LevelwrightPack.open("res://damaged") == null, "pack.ron")
	return true


func fails(has_failed: bool, words: String) -> void:
	expect(has_failed and words in LevelwrightPack.get_last_error(), "an error names " + words)
