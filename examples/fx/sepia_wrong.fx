// pixref check --against sepia
// Wrong: with the vector first, mul uses the columns of the matrix for its rows.
#if OPENGL
#define PS_SHADERMODEL ps_3_0
#else
#define PS_SHADERMODEL ps_4_0_level_9_1
#endif

sampler Sprite : register(s0);

float3x3 Sepia = { 0.393, 0.769, 0.189,
                   0.349, 0.686, 0.168,
                   0.272, 0.534, 0.131 };

float4 Tone(float4 position : SV_Position, float4 tint : COLOR0, float2 uv : TEXCOORD0) : COLOR0
{
    float4 color = tex2D(Sprite, uv) * tint;
    return float4(mul(color.rgb, Sepia), color.a);
}

technique OldPhotograph
{
    pass { PixelShader = compile PS_SHADERMODEL Tone(); }
}
