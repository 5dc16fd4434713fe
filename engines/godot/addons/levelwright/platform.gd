class_name LevelwrightPlatform
extends AnimatableBody3D
## One platform of a [LevelwrightPlatformer], which moves or turns as the level says.

## The platform's entry in the level.
var data := {}
## The middle of its surface, at rest.
var rest := Transform3D()
## The time into the level.
var seconds := 0.0


func _ready() -> void:
	sync_to_physics = data.kind in ["moving", "rotating"]
	set_physics_process(sync_to_physics)


func _physics_process(delta: float) -> void:
	seconds += delta
	transform = pose_at(seconds)


func pose_at(time: float) -> Transform3D:
	if data.kind == "rotating":
		return rest.rotated_local(Vector3.UP, -TAU * time / data.period)
	if data.kind != "moving":
		return rest
	var half: float = data.period / 2.0
	var pause: float = data.get("pause", 0.0)
	var since := fposmod(time + (half if data.get("starts_far", false) else 0.0), data.period)
	var out := clampf((since - pause) / (half - pause), 0.0, 1.0)
	var back := clampf((since - half - pause) / (half - pause), 0.0, 1.0)
	return rest.translated(Vector3(data.travel[0], data.travel[1], data.travel[2]) * (out - back))
