/** @param {{ me: Api.Me }} _props */
export const ChatChoice = (_props) => null;
