class_name LevelwrightPlatformer
extends Node3D
## Builds a platformer level as bodies, of which the moving ones carry whoever stands on them.

signal built

const Things = preload("things.gd")
const COLOURS = {
	"static": Color("8a93a6"), "moving": Color("e0a040"), "rotating": Color("b07ad8"),
	"hidden": Color("58606f"), "checkpoint": Color("50b878"), "teleporter": Color("48b8d0"),
	"goal": Color("5888f0"), "key": Color.GOLD, "reward": Color.HOT_PINK,
}

@export var source: LevelwrightSource
## Your scenes. One under the name of a kit piece, or else of a kind of platform such as "moving",
## is shown in place of the plain slab. Those under "start", "finish", "key" and "reward" are put
## on their platforms.
@export var scenes: Dictionary[String, PackedScene] = {}
@export_flags_3d_physics var collision_layer := 1

var level := {}
## The bodies, in the order of the level's platforms.
var platforms: Array[LevelwrightPlatform] = []

var _root: Node3D


func _ready() -> void:
	if source != null:
		# The source may be refreshed from a physics signal, during which no body can be removed.
		source.level_changed.connect(_build_from_source, CONNECT_DEFERRED)
		_build_from_source()


## Replaces what was built before.
## From a physics signal such as [signal Area2D.body_entered], call it with [method Callable.call_deferred].
func build(platformer: Dictionary) -> void:
	if platformer.get("kind") != "platformer":
		push_error("Levelwright: a LevelwrightPlatformer builds only platformer levels")
		return
	Things.clear(_root)
	level = platformer
	_root = Node3D.new()
	_root.name = "Level"
	var content: Dictionary = level.content
	platforms.assign(content.platforms.map(_add_platform))
	_add_thing("start", content.start, {})
	_add_thing("finish", content.goal, {})
	for index: int in content["keys"].size():
		_add_thing("key", content["keys"][index], {"index": index})
	for index: int in content.rewards.size():
		_add_thing("reward", content.rewards[index], {"index": index})
	add_child(_root)
	built.emit()


func _build_from_source() -> void:
	if not source.level.is_empty():
		build(source.level)


func _add_platform(data: Dictionary) -> LevelwrightPlatform:
	var middle := Vector3.ZERO
	for corner: Array in data.outline:
		middle += Vector3(corner[0], data.top, corner[1]) / data.outline.size()
	var piece: Dictionary = data.get("footprint", {})
	var body := LevelwrightPlatform.new()
	body.data = data
	body.rest = Transform3D(Basis(Vector3.UP, -deg_to_rad(piece.get("facing", 0.0))), middle)
	body.sync_to_physics = false
	body.transform = body.pose_at(0.0)
	body.collision_layer = collision_layer

	var rim := PackedVector3Array()
	for corner: Array in data.outline:
		rim.append(body.rest.inverse() * Vector3(corner[0], data.top, corner[1]))
	var shape := ConvexPolygonShape3D.new()
	shape.points = rim + Transform3D(Basis(), Vector3.DOWN * data.thickness) * rim
	var collider := CollisionShape3D.new()
	collider.shape = shape
	body.add_child(collider)
	var look := Things.instance(scenes, [piece.get("name", data.kind), data.kind])
	if look == null:
		look = _shown(_slab(rim, data.thickness), data.kind)
	Things.add(body, look, "Look", data)
	Things.add(_root, body, "%s %d" % [data.kind, data.id], data)
	return body


func _add_thing(label: String, platform: int, data: Dictionary) -> void:
	var thing := Things.instance(scenes, [label])
	if thing == null and label in COLOURS:
		thing = _shown(SphereMesh.new(), label)
		thing.scale = Vector3.ONE * 0.5
		thing.position.y = 0.8
	Things.add(platforms[platform], Marker3D.new() if thing == null else thing, label, data)


static func _shown(mesh: Mesh, label: String) -> MeshInstance3D:
	var shown := MeshInstance3D.new()
	shown.mesh = mesh
	shown.material_override = StandardMaterial3D.new()
	shown.material_override.albedo_color = COLOURS[label]
	return shown


static func _slab(rim: PackedVector3Array, thickness: float) -> Mesh:
	# Godot's front faces run clockwise.
	var top := rim.duplicate()
	if top[0].cross(top[1]).y > 0.0:
		top.reverse()
	var down := Vector3.DOWN * thickness
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	surface.set_smooth_group(-1)
	for index in top.size():
		var from := top[index - 1]
		var to := top[index]
		var caps := [Vector3.ZERO, from, to, down, to + down, from + down]
		for corner: Vector3 in caps + [from, from + down, to + down, from, to + down, to]:
			surface.add_vertex(corner)
	surface.generate_normals()
	return surface.commit()
