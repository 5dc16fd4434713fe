extends Node
## Offers each kept level and each recipe of res://pack that can be played here.

const Walk = preload("walk.gd")
const Course = preload("course.gd")
const Defence = preload("defence.gd")
const STAGES = {"dungeon": Walk, "rooms": Walk, "flow": Walk, "platformer": Course, "waves": Defence}

## What plays the level.
var stage: Node

var _choices: Array[Dictionary] = []

@onready var source: LevelwrightSource = $Source


func _ready() -> void:
	if source.pack == null:
		%Status.text = "Export a pack to res://pack. " + LevelwrightPack.get_last_error()
		return
	var contents := source.pack.get_contents()
	for entry: Dictionary in contents.levels + contents.recipes:
		if entry.kind in STAGES:
			_choices.append(entry)
			%Choices.add_item(entry.name if entry.has("id") else "Generate from " + entry.name)
	if _choices.is_empty():
		%Status.text = "The pack has no dungeon, platformer level or waves."
	else:
		choose(0)


func choose(index: int) -> void:
	%Choices.select(index)
	source.level_name = _choices[index].get("id", "")
	source.recipe_name = _choices[index].name
	source.refresh()


## Goes on to the next kept level, or to the recipe's next seed.
func next() -> void:
	if _choices.is_empty():
		return
	source.level_seed += 1
	choose(%Choices.selected if source.level_name.is_empty() else (%Choices.selected + 1) % _choices.size())


func _show_level() -> void:
	if stage != null:
		remove_child(stage)
		stage.queue_free()
	stage = STAGES[source.level.kind].new()
	stage.finished.connect(next, CONNECT_DEFERRED | CONNECT_ONE_SHOT)
	add_child(stage)
	stage.play(source)
	%Status.text = "Seed %d. %s" % [source.level.seed, stage.HELP]
