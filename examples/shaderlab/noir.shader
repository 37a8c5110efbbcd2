// pixref check --against noir
// High-contrast black and white.
Shader "Examples/Noir"
{
    Properties
    {
        _MainTex ("Texture", 2D) = "white" {}
        _Contrast ("Contrast", Float) = 4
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

            sampler2D _MainTex;
            float _Contrast;

            fixed4 frag(v2f_img i) : SV_Target
            {
                fixed4 col = tex2D(_MainTex, i.uv);
                float grey = (col.r + col.b + col.g) / 3;
                col.rgb = grey * ((grey - 0.5) * max(_Contrast, 0) + 0.5) / 2;
                return col;
            }
            ENDCG
        }
    }
}
