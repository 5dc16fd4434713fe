class_name LevelwrightSource
extends Node
## Gives a level from a pack, and gives it again whenever the designer exports the pack.
##
## Name a kept level, or else a recipe and a seed. A [LevelwrightDungeon] or a
## [LevelwrightPlatformer] that has this source builds the level.

signal level_changed

const SECONDS_BETWEEN_LOOKS = 0.5

@export_dir var folder := "res://pack"
## The name or the id of a kept level.
@export var level_name := ""
## The recipe to generate from, if no kept level is named.
@export var recipe_name := ""
@export var level_seed := 0
## Whether a debug build loads the pack again when it changes.
@export var follows_exports := true

var pack: LevelwrightPack
## This is null for a kept level that has no recipe.
var recipe: LevelwrightRecipe
var level := {}

var _manifest_hash := ""


func _ready() -> void:
	if pack == null:
		reload()
	if follows_exports and OS.is_debug_build():
		var timer := Timer.new()
		timer.timeout.connect(_look)
		add_child(timer)
		timer.start(SECONDS_BETWEEN_LOOKS)


## Loads the pack and the level. After an error the earlier ones stay.
func reload() -> void:
	_manifest_hash = _hash_of_manifest()
	var fresh := LevelwrightPack.open(folder)
	if fresh != null:
		pack = fresh
		refresh()


## Gets the level again. Call it after changing the name, the recipe or the seed.
func refresh() -> void:
	if pack == null or level_name.is_empty() and recipe_name.is_empty():
		return
	var fresh := {} if level_name.is_empty() else pack.get_level(level_name)
	var rules_name: String = recipe_name if level_name.is_empty() else fresh.get("recipe", "")
	var rules: LevelwrightRecipe = null if rules_name.is_empty() else pack.get_recipe(rules_name)
	if level_name.is_empty() and rules != null:
		fresh = rules.generate(level_seed)
	if not fresh.is_empty():
		recipe = rules
		level = fresh
		level_changed.emit()


# An export writes the manifest last, so the pack is whole once that has changed.
func _look() -> void:
	if _hash_of_manifest() != _manifest_hash:
		reload()


func _hash_of_manifest() -> String:
	var path := folder.path_join("pack.ron")
	return FileAccess.get_md5(path) if FileAccess.file_exists(path) else ""
