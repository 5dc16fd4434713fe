extends VBoxContainer
## Asks the wave director what it sends against the towers that you choose.

@warning_ignore("unused_signal")
signal finished

const HELP = "Change the wave or the towers, and the director answers."

var answer := Label.new()

var _recipe: LevelwrightRecipe
var _seed := 0
var _wave: SpinBox
var _towers: Dictionary[String, SpinBox] = {}


func play(from: LevelwrightSource) -> void:
	position = Vector2(40, 70)
	add_theme_constant_override("separation", 24)
	_recipe = from.recipe
	_seed = from.level.seed
	var fields := HBoxContainer.new()
	fields.add_theme_constant_override("separation", 20)
	_wave = _add_field(fields, "Wave", 1)
	for tower: Dictionary in from.level.content.towers:
		_towers[tower.name] = _add_field(fields, tower.name.capitalize(), 0)
	add_child(fields)
	add_child(answer)
	_wave.value = 8


func _add_field(fields: Container, label: String, least: int) -> SpinBox:
	var caption := Label.new()
	caption.text = label
	var field := SpinBox.new()
	field.min_value = least
	field.value_changed.connect(_ask.unbind(1))
	var column := VBoxContainer.new()
	column.add_child(caption)
	column.add_child(field)
	fields.add_child(column)
	return field


func _ask() -> void:
	var towers := {}
	for tower in _towers:
		towers[tower] = _towers[tower].value
	var wave := _recipe.next_wave({"wave": _wave.value, "towers": towers}, _seed)
	if wave.is_empty():
		answer.text = LevelwrightPack.get_last_error()
		return
	var counts := {}
	for spawn: Dictionary in wave.spawns:
		counts[spawn.unit] = counts.get(spawn.unit, 0) + 1
	answer.text = "With a budget of %d it sends:" % wave.budget
	for unit: String in counts:
		answer.text += "\n%d × %s" % [counts[unit], unit]
