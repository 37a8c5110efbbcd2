// pixref check --against directional-blur -p strength=0.05 -u _BlurStrength=0.05
// A ten-tap vertical blur for Graphics.Blit.
Shader "Examples/Drunk Blur"
{
    Properties
    {
        _MainTex ("Texture", 2D) = "white" {}
        _BlurStrength ("Blur Strength", Range(0, 0.1)) = 0.03
    }
    SubShader
    {
        Cull Off ZWrite Off ZTest Always
        Pass
        {
            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment frag
            #include "UnityCG.cginc"

            #define TAPS 10

            sampler2D _MainTex;
            float _BlurStrength;

            fixed4 frag(v2f_img i) : SV_Target
            {
                float4 sum = 0;
                for (float tap = 0; tap < TAPS; tap++)
                {
                    float offset = (tap / (TAPS - 1) - 0.5) * _BlurStrength;
                    sum += tex2D(_MainTex, i.uv + float2(0, offset));
                }
                return sum / TAPS;
            }
            ENDCG
        }
    }
}
