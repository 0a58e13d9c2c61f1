void main() {
    vec4 isolume_pixel = vec4(0, 0, 0, 1);
    mainImage(isolume_pixel, gl_FragCoord.xy);
    gl_FragColor = isolume_pixel;
}
