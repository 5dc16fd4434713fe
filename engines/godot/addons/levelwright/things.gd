## What the two builders share: making the designer's scenes.


## Instances the scene of the first name that has one, whatever its letter case, or returns null.
static func instance(scenes: Dictionary[String, PackedScene], names: Array) -> Node:
	for wanted: String in names:
		for known in scenes:
			if known.nocasecmp_to(wanted) == 0 and scenes[known] != null:
				return scenes[known].instantiate()
	return null


## Adds a thing, which finds its entry of the level under the metadata "levelwright".
static func add(parent: Node, thing: Node, label: String, data: Dictionary) -> void:
	thing.name = label.validate_node_name()
	thing.set_meta("levelwright", data)
	parent.add_child(thing, true)


## Removes what was built last, at once, so that old and new walls never stand together.
static func clear(built: Node) -> void:
	if built != null:
		built.get_parent().remove_child(built)
		built.queue_free()
