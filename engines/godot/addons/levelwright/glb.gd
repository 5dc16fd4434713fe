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
		var motion := shared.get_animation(animation)
		motion.loop_mode = Animation.LOOP_LINEAR
		# Godot adds a track of one key for each other platform, which would hold that one still.
		for track in range(motion.get_track_count() - 1, -1, -1):
			if motion.track_get_key_count(track) == 1:
				motion.remove_track(track)
		var library := AnimationLibrary.new()
		library.add_animation(animation, motion)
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
