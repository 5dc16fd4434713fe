extends Area2D
## A designer's own scene for a thing: a chest that the player takes.


func _ready() -> void:
	var dungeon: LevelwrightDungeon = get_parent().get_parent()
	add_child(dungeon.make_picture(get_meta("levelwright").kind, Color.GOLDENROD))


func _on_body_entered(body: Node2D) -> void:
	if body.is_in_group("player"):
		queue_free()
