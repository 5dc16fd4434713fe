extends LevelwrightDungeon
## A dungeon to walk through.

signal finished

const HELP = "Walk to the exit with the arrow keys."
const TILES_PER_SECOND = 6.0

var player := CharacterBody2D.new()


func play(from: LevelwrightSource) -> void:
	scenes = {"chest": preload("chest.tscn")}
	build(from.pack, from.level, from.recipe)
	var collider := CollisionShape2D.new()
	collider.shape = CircleShape2D.new()
	collider.shape.radius = side * 0.3
	var camera := Camera2D.new()
	camera.zoom = Vector2.ONE * maxf(roundf(48.0 / side), 0.5)
	player.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	player.texture_filter = TEXTURE_FILTER_NEAREST
	player.position = position_of(level.content.entrance)
	player.add_to_group("player")
	for part: Node in [collider, camera, make_picture("player", Color.WHITE)]:
		player.add_child(part)
	add_child(player)


func _physics_process(_delta: float) -> void:
	var direction := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	player.velocity = direction * TILES_PER_SECOND * side
	player.move_and_slide()
	if player.position.distance_to(position_of(level.content.exit)) < side / 2.0:
		finished.emit()
