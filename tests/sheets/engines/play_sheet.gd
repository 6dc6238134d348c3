# Draws every frame of sheet-hitboxes.tscn plain, lit, and lit while flipped, and notes its collision shapes.
extends SceneTree


func _initialize() -> void:
	var data: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://sheet.clips.json"))
	var view := SubViewport.new()
	view.size = Vector2i(data.size[0], data.size[1])
	view.transparent_bg = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var figure: Node2D = load("res://sheet-hitboxes.tscn").instantiate()
	var darkness := CanvasModulate.new()
	darkness.color = Color.BLACK
	var light := DirectionalLight2D.new()  # from the top left
	light.rotation_degrees = -45
	light.height = 0.5
	for node in [figure, darkness, light]:
		view.add_child(node)
	root.add_child(view)
	await process_frame

	var player: AnimationPlayer = figure.get_node("AnimationPlayer")
	player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	var frames := []
	for clip in player.get_animation_list():
		player.play(clip)
		player.advance(0)
		var name: String = figure.get_node("Sprite").animation
		for frame: Dictionary in data.clips[name].frames:
			player.advance(frame.duration / 2000.0)
			for look in ["flipped", "lit", "plain"]:
				darkness.visible = look != "plain"
				light.visible = look != "plain"
				figure.scale.x = -1 if look == "flipped" else 1
				figure.position.x = data.size[0] - data.pivot[0] if look == "flipped" else data.pivot[0]
				figure.position.y = data.pivot[1]
				await process_frame
				await RenderingServer.frame_post_draw
				view.get_texture().get_image().save_png("res://%s-%d.png" % [look, frames.size()])
			await physics_frame
			await physics_frame
			frames.append({"clip": name, "hitboxes": _colliding(view, figure)})
			player.advance(frame.duration / 2000.0)
	FileAccess.open("res://played.json", FileAccess.WRITE).store_string(JSON.stringify(frames))
	quit()


## The shapes that the physics engine finds anywhere in the cell.
func _colliding(view: SubViewport, figure: Node2D) -> Array:
	var everywhere := RectangleShape2D.new()
	everywhere.size = view.size * 4
	var query := PhysicsShapeQueryParameters2D.new()
	query.shape = everywhere
	query.collide_with_areas = true
	var found := []
	for hit in figure.get_world_2d().direct_space_state.intersect_shape(query):
		var node: CollisionShape2D = hit.collider.shape_owner_get_owner(hit.collider.shape_find_owner(hit.shape))
		var corners := Array(node.shape.points).map(func(point: Vector2) -> Array: return [point.x, point.y])
		found.append({"name": node.name, "group": hit.collider.get_groups()[0], "polygon": corners})
	return found
