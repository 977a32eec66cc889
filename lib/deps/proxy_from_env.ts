export { getProxyForUrl } from "npm:proxy-from-env@2.1.0";
