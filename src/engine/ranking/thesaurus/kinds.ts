/** A word after the colon also finds those before it, but not the reverse, nor its neighbours. */
export const KINDS = `
language, locale, 语言: french, german, spanish, portuguese, italian, russian, japanese, korean, arabic, hebrew, persian, 法语, 德语, 西班牙语, 俄语, 日语, 日文, 韩语, 韩文, 英语, 繁体, 简体, 阿拉伯, 希伯来
color, 颜色: red, green, blue, yellow, orange, purple, pink, gray, grey, 红色, 绿色, 蓝色, 黄色, 橙色, 紫色, 灰色
image, asset, 图片, 资源: png, jpg, jpeg, gif, svg, webp
asset, media, 资源: pdf, video, audio, mp4, mp3, zip, 视频, 音频, 压缩包
data, 数据: csv, excel, spreadsheet
preprocessor, css: sass, scss, stylus, postcss, tailwind
deploy, host, 部署: netlify, vercel, heroku, cloudflare, aws, azure, s3, nginx, apache, caddy, vps, 阿里云, 腾讯云
ci, pipeline: jenkins, travis, circleci, github actions
git, repository, 仓库: github, gitlab, gitee, bitbucket
database, 数据库: mysql, mariadb, postgres, postgresql, sqlite, mongodb, oracle, redis
queue, 队列: kafka, rabbitmq, rocketmq
monitor, 监控: prometheus, grafana, zabbix, datadog
cms: wordpress, strapi, contentful, drupal
social, 社交: twitter, facebook, discord, linkedin, youtube, mastodon, 微博, 微信, 推特
browser, 浏览器: chrome, firefox, safari
seo, search engine: google, bing, baidu, 谷歌, 百度
linux: ubuntu, debian, centos, rhel
mobile, 手机: android, ios, iphone, 安卓`;
