extends PointLight2D

var time := 0.0


func _process(delta: float) -> void:
	time += delta
	position = Vector2(480 + 380 * sin(0.8 * time), 220 + 90 * sin(1.6 * time))


func _draw() -> void:
	draw_circle(Vector2.ZERO, 9, Color.WHITE)
