extends SceneTree
## What the checks share. A failed [code]assert[/code] would wait for a debugger, so they count failures.

var _failures := 0


func _initialize() -> void:
	await process_frame
	# A script error ends the check early, and it then returns null.
	var has_ended: Variant = await call("check")
	quit(0 if has_ended == true and _failures == 0 else 1)


func expect(holds: bool, what: String) -> void:
	if not holds:
		_failures += 1
		printerr("FAILED: " + what)


func steps(count: int) -> void:
	for step in count:
		await physics_frame
