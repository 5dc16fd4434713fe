extends "checks.gd"
## Runs a [LevelwrightJumper] at each gap of the calibration course, and jumps as its middle reaches the edge.


func check() -> Variant:
	var course := LevelwrightPlatformer.new()
	root.add_child(course)
	course.build(LevelwrightPack.open("res://pack").get_recipe("Calibration").generate(0))
	var tried := 0
	for landing in course.platforms:
		var percent: int = landing.data.get("properties", {}).get("label", "0%").to_int()
		if percent != 0 and percent != 100:
			tried += 1
			var has_landed := await jump_to(course, landing)
			expect(has_landed == (percent <= 95), "at %d%% and a rise of %s, landing is %s" % [percent, landing.data.top, has_landed])
	expect(tried == 16, "there are %d gaps" % tried)
	return true


func jump_to(course: LevelwrightPlatformer, landing: LevelwrightPlatform) -> bool:
	var jumper := LevelwrightJumper.new()
	jumper.character = course.level.content.character
	var edge := absf(course.platforms[0].data.outline[0][1])
	var stride: float = jumper.character.run_speed / Engine.physics_ticks_per_second
	var towards := signf(landing.position.z)
	jumper.position = Vector3(landing.position.x, 0.01, towards * (edge - 10 * stride))
	root.add_child(jumper)
	await steps(10)
	jumper.direction = Vector3.BACK * towards
	await steps(10)
	jumper.jump()
	await steps(2)
	while not jumper.is_on_floor() and jumper.position.y > -5.0:
		await steps(1)
	var has_landed := jumper.is_on_floor() and absf(jumper.position.y - landing.data.top) < 0.05
	jumper.free()
	return has_landed
