class_name LevelwrightJumper
extends CharacterBody3D
## A body with exactly the jump that a platformer level was checked for. Its origin is at its feet.
##
## Set [member direction] and call [method jump] from your own input.

## Where to run, with a length of at most 1.
var direction := Vector3.ZERO
## The level's [code]content.character[/code].
var character := {}:
	set(value):
		character = value
		_collider.shape = CylinderShape3D.new()
		_collider.shape.radius = character.radius
		_collider.shape.height = character.height
		_collider.position.y = character.height / 2.0

var _collider := CollisionShape3D.new()
var _seconds_in_air := INF
var _seconds_since_press := INF
var _air_jumps_left := 0


func _init() -> void:
	add_child(_collider)
	# The level's reach counts on no push from a moving platform.
	platform_on_leave = PLATFORM_ON_LEAVE_DO_NOTHING


## Jumps at the next step, or on landing if that comes within the character's jump buffer.
func jump() -> void:
	_seconds_since_press = 0.0


func _physics_process(delta: float) -> void:
	if character.is_empty():
		return
	if is_on_floor():
		_seconds_in_air = 0.0
		_air_jumps_left = character.air_jumps
	var is_grounded: bool = _seconds_in_air <= character.coyote_time
	if _seconds_since_press <= character.jump_buffer and (is_grounded or _air_jumps_left > 0):
		_air_jumps_left -= 0 if is_grounded else 1
		velocity.y = character.jump_speed
		_seconds_in_air = INF
		_seconds_since_press = INF
	_seconds_in_air += delta
	_seconds_since_press += delta

	# Half of the step's gravity acts before the move and half after it, which follows the parabola.
	var run: Vector3 = direction.limit_length(1.0) * character.run_speed
	velocity = Vector3(run.x, velocity.y - _gravity() * delta / 2.0, run.z)
	move_and_slide()
	if not is_on_floor():
		velocity.y -= _gravity() * delta / 2.0


func _gravity() -> float:
	return character.gravity * (1.0 if velocity.y > 0.0 else character.fall_gravity)
