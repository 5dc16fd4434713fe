extends SceneTree
## A track for a lane runner, and two bots that play it.
##
## [codeblock lang=text]
## levelwright connect -o runner.ron -- godot --headless --script runner.gd
## [/codeblock]
## The runner moves one column to the right at each step, and may change to a neighbouring lane.
## It must steer round walls (#), jump over water (~) and pick up coins (o). A mistake costs a life.

const Levelwright = preload("levelwright.gd")

const LANES = 5
const CLEAR_COLUMNS = 4
## What a bot thinks that a tile is worth.
const TILE_SCORES = {"#": -20.0, "o": 1.0}

## A bot plans [code]sight[/code] columns ahead, and needs [code]reaction[/code] seconds on average.
const BOTS = {
	"casual": {"sight": 2, "reaction": 0.07},
	"expert": {"sight": 5, "reaction": 0.048},
}

const DESCRIPTION = {
	"name": "runner",
	"version": "1",
	"params": [
		{"key": "length", "label": "Length", "type": "int", "min": 30, "max": 300, "default": [60, 90],
			"unit": "columns", "help": "The length of the track."},
		{"key": "spacing", "label": "Spacing", "type": "int", "min": 2, "max": 10, "default": [3, 6],
			"unit": "columns", "help": "The distance from one barrier to the next."},
		{"key": "density", "label": "Density", "type": "float", "min": 0.1, "max": 1.0,
			"default": [0.5, 0.9], "help": "The chance that a barrier blocks a lane. One is passable."},
		{"key": "water", "label": "Water", "type": "float", "min": 0.0, "max": 1.0,
			"default": [0.1, 0.4], "help": "The share of barriers that are rivers across every lane."},
		{"key": "speed", "label": "Speed", "type": "float", "min": 3.0, "max": 16.0,
			"default": [6.0, 10.0], "unit": "columns/s", "help": "Speed leaves less time to react."},
		{"key": "lives", "label": "Lives", "type": "int", "min": 1, "max": 9, "default": 3,
			"unit": "lives", "constant": true, "help": "The number of crashes that ends a run."},
	],
	"metrics": [
		{"key": "hazards", "label": "Hazards", "unit": "%", "help": "The share that is wall or water."},
		{"key": "coins", "label": "Coins", "unit": "coins", "help": "The coins on the track."},
		{"key": "duration", "label": "Duration", "unit": "s", "help": "The time that a full run takes."},
	],
	"players": ["casual", "expert"],
	"results": [
		{"key": "finished", "label": "Finished", "help": "Whether the bot reached the end."},
		{"key": "distance", "label": "Distance", "unit": "%", "help": "The share of the track it ran."},
		{"key": "crashes", "label": "Crashes", "unit": "crashes", "help": "The lives that it lost."},
		{"key": "collected", "label": "Collected", "unit": "coins", "help": "The coins that it took."},
	],
}


func _initialize() -> void:
	await Levelwright.serve(DESCRIPTION, generate, play)
	quit()


func generate(request: Dictionary) -> Dictionary:
	var params: Dictionary = request.params
	var random := _random_stream("track %d" % request.seed)
	var lanes: Array[String] = []
	lanes.resize(LANES)

	# The safe lane moves at most one lane between barriers, so every track can be run without a crash.
	var safe_lane := LANES >> 1
	for column: int in params.length:
		var is_clear: bool = column < CLEAR_COLUMNS or column >= params.length - 2
		var is_barrier: bool = not is_clear and column % params.spacing == 0
		var is_river: bool = is_barrier and random.randf() < params.water
		for lane in LANES:
			if is_river:
				lanes[lane] += "~"
			elif is_barrier and lane != safe_lane and random.randf() < params.density:
				lanes[lane] += "#"
			elif not is_clear and random.randf() < (0.3 if lane == safe_lane else 0.03):
				lanes[lane] += "o"
			else:
				lanes[lane] += "."
		if is_barrier:
			safe_lane = clampi(safe_lane + random.randi_range(-1, 1), 0, LANES - 1)

	var track := "".join(lanes)
	var fence := "#".repeat(params.length)
	var tiles := [fence]
	for lane in LANES:
		tiles.append(("S" if lane == LANES >> 1 else ".") + lanes[lane].substr(1).left(-1) + "E")
	tiles.append(fence)
	var metrics := {
		"hazards": 100.0 * (track.count("#") + track.count("~")) / track.length(),
		"coins": track.count("o"),
		"duration": params.length / params.speed,
	}
	return {"metrics": metrics, "tiles": tiles, "content": {"lanes": lanes}}


func play(request: Dictionary) -> Dictionary:
	var lanes: Array = request.content.lanes
	var bot: Dictionary = BOTS[request.player]
	var random := _random_stream("play %d %d" % [request.seed, request.run])
	# Reaction times are exponential, and a reaction that takes longer than a step comes too late.
	var late_chance: float = exp(-1.0 / (request.params.speed * bot.reaction))
	var last_column: int = lanes[0].length() - 1
	var lane := LANES >> 1
	var column := 0
	var crashes := 0
	var collected := 0

	while column < last_column and crashes < request.params.lives:
		column += 1
		var is_late := random.randf() < late_chance
		if not is_late:
			lane = _choose_lane(lanes, lane, column, mini(column + bot.sight - 1, last_column))
		var tile: String = lanes[lane][column]
		if tile == "#" or (tile == "~" and is_late):
			crashes += 1
		elif tile == "o":
			collected += 1

	var results := {
		"finished": crashes < request.params.lives,
		"distance": 100.0 * column / last_column,
		"crashes": crashes,
		"collected": collected,
	}
	return {"results": results}


## Picks the lane for the next column that scores best up to the horizon, by working back from it.
func _choose_lane(lanes: Array, current: int, next_column: int, horizon: int) -> int:
	var scores := PackedFloat64Array()
	scores.resize(LANES)
	for column in range(horizon, next_column - 1, -1):
		var later := scores.duplicate()
		for lane in LANES:
			var score: float = TILE_SCORES.get(lanes[lane][column], 0.0)
			scores[lane] = score + later[_best_neighbour(later, lane)]
	return _best_neighbour(scores, current)


func _best_neighbour(scores: PackedFloat64Array, lane: int) -> int:
	var best := lane
	for other: int in [maxi(lane - 1, 0), mini(lane + 1, LANES - 1)]:
		if scores[other] > scores[best]:
			best = other
	return best


## Godot's generator gives similar streams for similar seeds, so the seed is a hash of the name.
func _random_stream(stream_name: String) -> RandomNumberGenerator:
	var random := RandomNumberGenerator.new()
	random.seed = stream_name.sha256_buffer().decode_s64(0)
	return random
