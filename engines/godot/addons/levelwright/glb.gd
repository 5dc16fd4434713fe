@tool
class_name LevelwrightGlb
## Sets the platforms of a level's glb file moving. The plugin does this for each file that it imports.


## An [AnimationPlayer] plays one animation at a time, and each platform has its own period, so
## this gives each a player. Call it before the scene enters the tree. It leaves other scenes alone.
static func animate(scene: Node) -> void:
	var shared: AnimationPlayer = scene.get_node_or_null("AnimationPlayer")
	if shared == null or not scene.get_children().any(_is_level):
		return
	for animation in shared.get_animation_list():
		if animation == "RESET":
			continue
		var library := AnimationLibrary.new()
		library.add_animation(animation, shared.get_animation(animation))
		library.get_animation(animation).loop_mode = Animation.LOOP_LINEAR
		var player := AnimationPlayer.new()
		player.name = animation
		player.add_animation_library("", library)
		player.autoplay = animation
		player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS
		scene.add_child(player, true)
		player.owner = scene
	shared.free()


static func _is_level(node: Node) -> bool:
	var extras: Variant = node.get_meta("extras", {})
	return extras is Dictionary and extras.has_all(["axes", "character", "route"])
