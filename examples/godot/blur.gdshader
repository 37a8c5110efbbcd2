// pixref check --against gaussian-blur -p axis=y -p sigma=1.5 -p radius=4
shader_type canvas_item;

uniform sampler2D screen : hint_screen_texture, repeat_disable, filter_nearest;
uniform float sigma : hint_range(0.5, 4.0) = 1.5;
const int RADIUS = 4;

void fragment() {
	vec4 sum = vec4(0.0);
	float total = 0.0;
	for (int i = -RADIUS; i <= RADIUS; i++) {
		float weight = exp(-float(i * i) / (2.0 * sigma * sigma));
		sum += weight * texture(screen, SCREEN_UV + vec2(0.0, float(i)) * SCREEN_PIXEL_SIZE);
		total += weight;
	}
	COLOR = sum / total;
}
