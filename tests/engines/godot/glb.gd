extends "checks.gd"
## The imported glb and the built level both collide and move, and agree with each other at every moment.


func check() -> Variant:
	var level := LevelwrightPack.open("res://pack").get_recipe("Clockwork").generate(2)
	var scene: Node3D = load("res://clockwork.glb").instantiate()
	var built := LevelwrightPlatformer.new()
	built.collision_layer = 2
	root.add_child(scene)
	root.add_child(built)
	built.build(level)
	var bodies := scene.get_child(0).get_children()
	expect(scene.get_child(0).get_meta("extras").id == level.id, "the root has the level's data")
	expect(bodies.size() == built.platforms.size(), "each platform is a node")
	expect(scene.find_child("start") != null and scene.find_child("goal") != null, "the ends are nodes")

	var riders: Array[LevelwrightJumper] = []
	var shuttles := built.platforms.filter(func(platform): return platform.data.kind == "moving")
	for layer: int in [1, 2]:
		var rider := LevelwrightJumper.new()
		rider.character = level.content.character
		rider.collision_mask = layer
		rider.collision_layer = 0
		rider.position = shuttles[0].position + Vector3.UP * 0.01
		root.add_child(rider)
		riders.append(rider)

	var moved := {}
	for moment in 12:
		await steps(50)
		for index in bodies.size():
			var platform := built.platforms[index]
			var body: Node3D = bodies[index]
			var label := "%s at %f s" % [platform.name, platform.seconds]
			expect(body.position.distance_to(platform.position) < 0.1, label + " is in the same place")
			expect(body.basis.x.angle_to(platform.basis.x) < 0.05, label + " faces the same way")
			for corner: Vector3 in platform.get_child(0).shape.points:
				var inside := platform.transform * Vector3(corner.x * 0.8, 0, corner.z * 0.8)
				expect(hit(inside, 1) == body and hit(inside, 2) == platform, label + " collides")
			if not platform.transform.is_equal_approx(platform.pose_at(0.0)):
				moved[platform.data.kind] = true
		for rider in riders:
			expect(rider.position.distance_to(shuttles[0].position) < 0.3, "layer %d carries its rider" % rider.collision_mask)
	expect(moved.has_all(["moving", "rotating"]) and moved.size() == 2, "what moved is %s" % [moved])
	return true


func hit(at: Vector3, layer: int) -> Object:
	var ray := PhysicsRayQueryParameters3D.create(at + Vector3.UP * 0.2, at + Vector3.DOWN * 0.2, layer)
	return root.world_3d.direct_space_state.intersect_ray(ray).get("collider")
