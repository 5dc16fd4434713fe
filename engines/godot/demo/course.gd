extends LevelwrightPlatformer
## A platformer level to jump through, with its checkpoints, keys and teleporters.

signal finished

const HELP = "Run with the arrow keys, jump with Space, and use a teleporter with Tab."

var player := LevelwrightJumper.new()

var _camera := Camera3D.new()
var _checkpoint := 0
var _standing_on := 0
var _last_height := 0.0
var _keys := {}


func play(from: LevelwrightSource) -> void:
	build(from.level)
	player.character = level.content.character
	var look := MeshInstance3D.new()
	look.mesh = CapsuleMesh.new()
	look.mesh.radius = player.character.radius
	look.mesh.height = player.character.height
	look.position.y = player.character.height / 2.0
	player.add_child(look)
	var sun := DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-70, 30, 0)
	sun.shadow_enabled = true
	sun.light_energy = 0.7
	_camera.environment = Environment.new()
	_camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	_camera.environment.ambient_light_color = Color(0.3, 0.3, 0.36)
	for part: Node in [player, sun, _camera]:
		add_child(part)
	_checkpoint = level.content.start
	_put_on(_checkpoint)
	_follow(1.0)


func _physics_process(delta: float) -> void:
	var steering := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	player.direction = Vector3(steering.x, 0, steering.y).rotated(Vector3.UP, _camera.rotation.y)
	if Input.is_action_just_pressed("ui_accept"):
		player.jump()
	for collision in player.get_slide_collision_count():
		var touched := player.get_slide_collision(collision)
		if touched.get_normal().y > 0.7:
			_land_on(platforms.find(touched.get_collider()))
	if player.position.y < _last_height - player.character.max_drop:
		_put_on(_checkpoint)
	elif Input.is_action_just_pressed("ui_focus_next") and player.is_on_floor():
		_teleport()
	for platform in platforms:
		if platform.data.kind == "hidden":
			var reach: float = platform.data.reveal_distance + _radius_of(platform)
			platform.visible = platform.position.distance_to(player.position) < reach
	_follow(minf(2.0 * delta, 1.0))


func _land_on(index: int) -> void:
	_standing_on = index
	_last_height = player.position.y
	if platforms[index].data.kind == "checkpoint":
		_checkpoint = index
	for thing in platforms[index].get_children():
		if thing.name.begins_with("key"):
			_keys[thing.get_meta("levelwright").index] = true
		if thing.name.begins_with("key") or thing.name.begins_with("reward"):
			thing.queue_free()
	if index == level.content.goal:
		finished.emit()


func _teleport() -> void:
	for pair: Dictionary in level.content.teleporters:
		if _standing_on in pair.ends and (not pair.has("key") or pair.key in _keys):
			_put_on(pair.ends[1 - pair.ends.find(_standing_on)])
			return


func _put_on(index: int) -> void:
	player.position = platforms[index].position + Vector3.UP * 0.1
	player.velocity = Vector3.ZERO
	_standing_on = index
	_last_height = player.position.y


## Moves the camera a share of the way to its place, from where it looks along the route.
func _follow(share: float) -> void:
	var route: Array = level.content.route
	var step := route.find(_standing_on)
	var heading := -_camera.basis.z
	if step >= 0 and step + 1 < route.size():
		heading = platforms[route[step + 1]].rest.origin - platforms[_standing_on].rest.origin
	var yaw := lerp_angle(_camera.rotation.y, atan2(-heading.x, -heading.z), share)
	_camera.rotation = Vector3(-0.5, yaw, 0)
	_camera.position = player.position + Vector3(0, 6.5, 8).rotated(Vector3.UP, yaw)


static func _radius_of(platform: LevelwrightPlatform) -> float:
	var corner: Array = platform.data.outline[0]
	return platform.rest.origin.distance_to(Vector3(corner[0], platform.data.top, corner[1]))
