export { default as ipaddr } from "npm:ipaddr.js@2.5.0";
